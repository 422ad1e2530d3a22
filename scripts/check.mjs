// `npm run check`: formatting, lints and types.
import { page, rust, rustLinters, SYSTEM, systemPackages } from "./setup.mjs";
import { run } from "./shell.mjs";

rust();
rustLinters();
systemPackages(SYSTEM.build);
page();
run("cargo", ["fmt", "--all", "--check"]);
run("npx", ["biome", "ci", "--error-on-warnings"]);
run("npx", ["tsc", "-p", "ui"]);
run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings"]);
