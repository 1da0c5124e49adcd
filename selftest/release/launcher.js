#!/usr/bin/env node
// The npm package's command. It runs the binary from the optional package for this platform.
"use strict";
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

function findBinary() {
  const platformPackage = `devstate-${process.platform}-${process.arch}`;
  const name = process.platform === "win32" ? "devstate.exe" : "devstate";
  try {
    return require.resolve(`${platformPackage}/bin/${name}`);
  } catch {
    console.error(`devstate: the package ${platformPackage} is missing; install again without --omit=optional`);
    process.exit(2);
  }
}

// stepAside replaces this script with a link to the binary, so that later calls do not start Node.js.
// That is right only where the command is a link to this script. Windows and pnpm have a wrapper that calls node on it.
function stepAside(binary) {
  const link = `${__filename}.${process.pid}`;
  try {
    if (process.platform !== "win32" && fs.lstatSync(process.argv[1]).isSymbolicLink()) {
      fs.symlinkSync(path.relative(__dirname, binary), link);
      fs.renameSync(link, __filename);
    }
  } catch {
    // The folder is read-only, so this script goes on serving.
  }
}

const binary = findBinary();
stepAside(binary);

// Ctrl+C reaches the binary too, which has a result to record before it exits.
process.on("SIGINT", () => {});
const result = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
if (result.error) {
  console.error(`devstate: ${result.error.message}`);
  process.exit(2);
}
process.exit(result.status ?? 128 + require("node:os").constants.signals[result.signal]);
