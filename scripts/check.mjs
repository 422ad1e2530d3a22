// `npm run check`: formatting, lints and types.
import { npmPackages, rust, rustLinters, SYSTEM, systemPackages } from "./setup.mjs";
import { run } from "./shell.mjs";

rust();
rustLinters();
systemPackages(SYSTEM.build);
npmPackages();
run("cargo", ["fmt", "--all", "--check"]);
run("npx", ["biome", "ci", "--error-on-warnings"]);
run("npx", ["tsc", "-p", "ui"]);
// The shell embeds the page, so it cannot be compiled without one.
run("npx", ["vite", "build", "ui", "--logLevel", "warn"]);
run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings"]);
