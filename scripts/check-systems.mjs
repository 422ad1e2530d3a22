// `npm run check:systems`: type-checks and lints every crate for macOS and Windows. Nothing is linked or run.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { page, rust, rustLinters, SYSTEM, systemPackages } from "./setup.mjs";
import { root, run, succeeds } from "./shell.mjs";

const TARGETS = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];
/** Crates that compile C for the target, by their `links` names. Types need none of it. */
const NATIVE = ["zstd", "objc2_exception_helper_0_1"];

/** The folders to put first on the PATH for a Rust that has the targets' libraries. */
function toolchain() {
  if (!succeeds("micromamba", ["--version"])) {
    rust();
    rustLinters();
    run("rustup", ["target", "add", ...TARGETS]);
    return [];
  }
  const prefix = join(root, "target/systems/rust");
  const packages = ["rust=1.96", ...TARGETS.map((target) => `rust-std-${target}`)];
  if (!existsSync(prefix)) run("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...packages]);
  return [join(prefix, "bin")];
}

const env = { ...process.env, PATH: [...toolchain(), process.env.PATH].join(delimiter) };
// The shell's build compiles a resource file for Windows.
systemPackages(SYSTEM.systems);
page();
for (const target of TARGETS) {
  const skipped = NATIVE.flatMap((name) => ["--config", `target.${target}.${name}.rustc-link-lib=[]`]);
  const where = ["--target", target, "--target-dir", "target/systems"];
  run("cargo", ["clippy", "--locked", "--workspace", "--all-targets", ...where, ...skipped, "--", "-D", "warnings"], {
    env,
  });
}
