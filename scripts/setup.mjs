// Installs what building, testing and benchmarking need, and only what is missing.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { fail, root, run, succeeds } from "./shell.mjs";

const library = (name) => () => succeeds("pkg-config", ["--exists", name]);
const program = (name) => () => succeeds("sh", ["-c", 'command -v "$0"', name]);

/** Each is a test for it, and its package for apt, dnf and pacman. */
export const SYSTEM = {
  build: [
    [program("cc"), "build-essential", "gcc", "base-devel"],
    [program("pkg-config"), "pkg-config", "pkgconf-pkg-config", "pkgconf"],
    [library("webkit2gtk-4.1"), "libwebkit2gtk-4.1-dev", "webkit2gtk4.1-devel", "webkit2gtk-4.1"],
    [library("dbus-1"), "libdbus-1-dev", "dbus-devel", "dbus"],
  ],
  test: [
    [program("WebKitWebDriver"), "webkit2gtk-driver", "webkitgtk6.0", "webkitgtk-6.0"],
    [program("Xvfb"), "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"],
    [program("xdotool"), "xdotool", "xdotool", "xdotool"],
    [program("xclip"), "xclip", "xclip", "xclip"],
    [program("xz"), "xz-utils", "xz", "xz"],
    [program("pkill"), "procps", "procps-ng", "procps-ng"],
  ],
  systems: [[program("llvm-rc"), "llvm", "llvm", "llvm"]],
  package: [[program("dpkg-shlibdeps"), "dpkg-dev", "dpkg-dev", "dpkg"]],
  install: [[program("desktop-file-validate"), "desktop-file-utils", "desktop-file-utils", "desktop-file-utils"]],
  bench: [
    [program("fio"), "fio", "fio", "fio"],
    [program("javac"), "default-jdk-headless", "java-latest-openjdk-devel", "jdk-openjdk"],
    [program("/usr/bin/time"), "time", "time", "time"],
    [program("xxhsum"), "xxhash", "xxhash", "xxhash"],
    [() => succeeds("python3", ["-c", "import ensurepip"]), "python3-venv", "python3", "python"],
  ],
};

export function systemPackages(needs) {
  const missing = process.platform === "linux" ? needs.filter(([isThere]) => !isThere()) : [];
  if (missing.length === 0) return;
  const names = (manager) => missing.map((need) => need[manager]);
  if (!program("apt-get")()) {
    fail(
      "Some system packages are missing. Install them, and run this again:\n" +
        `  Fedora: sudo dnf install ${names(2).join(" ")}\n` +
        `  Arch:   sudo pacman -S --needed ${names(3).join(" ")}`,
    );
  }
  console.error(`Installing these system packages with apt: ${names(1).join(", ")}`);
  const [command, ...apt] = [
    ...(process.getuid() === 0 ? [] : ["sudo"]),
    "env",
    "DEBIAN_FRONTEND=noninteractive",
    "apt-get",
  ];
  run(command, [...apt, "update", "-qq"]);
  run(command, [...apt, "install", "-y", "-qq", ...names(1)]);
}

export function rust() {
  if (!succeeds("cargo", ["--version"]))
    fail("Rust is missing. Install Rust 1.95 or later with rustup, and run this again.");
}

export function rustLinters() {
  if (!succeeds("cargo", ["fmt", "--version"]) || !succeeds("cargo", ["clippy", "--version"])) {
    run("rustup", ["component", "add", "rustfmt", "clippy"]);
  }
}

export function npmPackages() {
  const changed = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed("node_modules/.package-lock.json") + 5000 < changed("package-lock.json")) run("npm", ["ci"]);
}

/** The shell embeds the page, so it cannot be compiled without one. */
export function page() {
  npmPackages();
  run("npx", ["vite", "build", "ui", "--logLevel", "warn"]);
}

export const tool = (name) => join(root, "target/tools/bin", name);

function cargoTool(name, args) {
  if (!existsSync(tool(name))) run("cargo", ["install", ...args, "--locked", "--root", "target/tools"]);
}

export const webDriver = () => cargoTool("tauri-driver", ["tauri-driver", "--version", "^2", "--debug"]);

/** A distribution's ripgrep may be years old, and slower. */
export const ripgrep = () => cargoTool("rg", ["ripgrep"]);

export const peerPython = join(root, "target/peers/bin/python");

export function pythonPeers() {
  if (succeeds(peerPython, ["-c", "import polars, duckdb"])) return;
  run("python3", ["-m", "venv", "target/peers"]);
  run(peerPython, ["-m", "pip", "install", "--quiet", "polars", "duckdb"]);
}
