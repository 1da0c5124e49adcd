version: "2"
run:
  build-tags: [live]
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    # The import rules of docs/architecture.md. A name that ends in $ allows that package alone.
    depguard:
      rules:
        only-cli-knows-cobra:
          files: ["!**/cmd/internal/cli/*"]
          deny: [{pkg: github.com/spf13, desc: only cli parses flags}]
        hook:
          files: ["**/cmd/internal/hook/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
          allow:
            - example.com/devstate.git/cmd/internal/capture
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/cmd/internal/ops
            - example.com/devstate.git/cmd/internal/shellword
            - example.com/devstate.git/cmd/internal/view
            - example.com/devstate.git/schemas
            - example.com/devstate.git/state$
        mcp:
          files: ["**/cmd/internal/mcp/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
            - {pkg: os, desc: no tool reads a file or runs a command}
          allow:
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/cmd/internal/ops
            - example.com/devstate.git/cmd/internal/view
            - example.com/devstate.git/schemas
            - example.com/devstate.git/state$
        capture:
          files: ["**/cmd/internal/capture/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
          allow:
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/cmd/internal/shellword
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/state$
        install:
          files: ["**/cmd/internal/install/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
          allow:
            - example.com/devstate.git/cmd/internal/capture
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/cmd/internal/install/jsonedit
            - example.com/devstate.git/cmd/internal/shellword
            - example.com/devstate.git/lock
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/state$
        view:
          files: ["**/cmd/internal/view/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
            - {pkg: os, desc: wording is pure}
          allow:
            - example.com/devstate.git/cmd/internal/ops
            - example.com/devstate.git/cmd/internal/shellword
            - example.com/devstate.git/cmd/internal/view/plain
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/state$
        ops:
          files: ["**/cmd/internal/ops/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
            - {pkg: os, desc: the process belongs to the caller}
          allow:
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/schemas
            - example.com/devstate.git/state$
        host:
          files: ["**/cmd/internal/host/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
        model:
          files: ["**/state/internal/model/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
            - {pkg: os, desc: the model is pure}
          allow:
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/state/internal/fault
        verdict:
          files: ["**/state/internal/verdict/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
            - {pkg: os, desc: the rules are pure}
          allow:
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/state/internal/model
        format:
          files: ["**/state/internal/format/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
            - {pkg: os, desc: only the store touches files}
          allow:
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/schemas
            - example.com/devstate.git/state/internal/fault
            - example.com/devstate.git/state/internal/model
        place:
          files: ["**/state/internal/place/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
          allow:
            - example.com/devstate.git/lock
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/state/internal/fault
            - example.com/devstate.git/state/internal/input
            - example.com/devstate.git/state/internal/model
        repo:
          files: ["**/state/internal/repo/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
          allow:
            - example.com/devstate.git/lock
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/state/internal/model
        store:
          files: ["**/state/internal/store/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
          allow:
            - example.com/devstate.git/lock
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/state/internal/fault
            - example.com/devstate.git/state/internal/format
            - example.com/devstate.git/state/internal/model
            - example.com/devstate.git/state/internal/place
        compat:
          files: ["**/state/internal/compat/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
          allow:
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/schemas
            - example.com/devstate.git/state/internal/fault
            - example.com/devstate.git/state/internal/format
            - example.com/devstate.git/state/internal/inherit
            - example.com/devstate.git/state/internal/input
            - example.com/devstate.git/state/internal/model
            - example.com/devstate.git/state/internal/place
        receipt:
          files: ["**/receipt/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/architecture.md}
          allow:
            - example.com/devstate.git/lock
            - example.com/devstate.git/receipt/internal
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
