version: "2"
run:
  build-tags: [live]
linters:
  default: standard
  enable: [copyloopvar, depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    # The import rules of docs/contributing/README.md. A name that ends in $ allows that package alone.
    depguard:
      rules:
        only-cli-knows-cobra:
          files: ["!**/cmd/internal/cli/*"]
          deny: [{pkg: github.com/spf13, desc: only cli parses flags}]
        mcp:
          files: ["**/cmd/internal/mcp/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
            - {pkg: os, desc: no tool reads a file or runs a command}
          allow:
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/cmd/internal/ops
            - example.com/devstate.git/cmd/internal/view
            - example.com/devstate.git/state
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        install:
          files: ["**/cmd/internal/install/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/cmd/internal/capture
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/cmd/internal/install
            - example.com/devstate.git/cmd/internal/ops
            - example.com/devstate.git/cmd/internal/shellword
            - example.com/devstate.git/state$
            - example.com/devstate.git/state/chat
            - example.com/devstate.git/state/fault
            - example.com/devstate.git/state/judge
            - example.com/devstate.git/state/upkeep
            - example.com/devstate.git/receipt
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state-words-claim:
          files: ["**/state/words/*.go", "**/state/claim/*.go", "!$test"]
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
            - {pkg: os, desc: reading text is pure}
        hook:
          files: ["**/cmd/internal/hook/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/cmd/internal/capture
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/cmd/internal/ops
            - example.com/devstate.git/cmd/internal/shellword
            - example.com/devstate.git/cmd/internal/view
            - example.com/devstate.git/state
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        capture:
          files: ["**/cmd/internal/capture/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/cmd/internal/shellword
            - example.com/devstate.git/state$
            - example.com/devstate.git/state/chat
            - example.com/devstate.git/state/fault
            - example.com/devstate.git/state/run
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        view:
          files: ["**/cmd/internal/view/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
            - {pkg: os, desc: wording is pure}
          allow:
            - example.com/devstate.git/cmd/internal/ops
            - example.com/devstate.git/cmd/internal/shellword
            - example.com/devstate.git/cmd/internal/view
            - example.com/devstate.git/state
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        ops:
          files: ["**/cmd/internal/ops/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
            - {pkg: os, desc: the process belongs to the caller}
          allow:
            - example.com/devstate.git/cmd/internal/host
            - example.com/devstate.git/state
            - example.com/devstate.git/receipt
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        host:
          files: ["**/cmd/internal/host/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/state/chat
            - example.com/devstate.git/state/model
            - example.com/devstate.git/state/plan
            - example.com/devstate.git/state/words
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state-review-upkeep-plan-run:
          files: ["**/state/review/*.go", "**/state/upkeep/*.go", "**/state/plan/*.go", "**/state/run/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/state/judge
            - example.com/devstate.git/state/chat
            - example.com/devstate.git/state/work
            - example.com/devstate.git/state$
            - example.com/devstate.git/state/fault
            - example.com/devstate.git/state/internal
            - example.com/devstate.git/state/model
            - example.com/devstate.git/state/rules
            - example.com/devstate.git/receipt
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state-judge:
          files: ["**/state/judge/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/state/chat
            - example.com/devstate.git/state/claim
            - example.com/devstate.git/state/work
            - example.com/devstate.git/state$
            - example.com/devstate.git/state/fault
            - example.com/devstate.git/state/internal
            - example.com/devstate.git/state/model
            - example.com/devstate.git/state/rules
            - example.com/devstate.git/receipt
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state-work:
          files: ["**/state/work/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/state$
            - example.com/devstate.git/state/fault
            - example.com/devstate.git/state/internal
            - example.com/devstate.git/state/model
            - example.com/devstate.git/state/rules
            - example.com/devstate.git/state/chat
            - example.com/devstate.git/receipt
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state-chat:
          files: ["**/state/chat/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/state$
            - example.com/devstate.git/state/fault
            - example.com/devstate.git/state/internal
            - example.com/devstate.git/state/model
            - example.com/devstate.git/state/rules
            - example.com/devstate.git/state/words
            - example.com/devstate.git/receipt
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state:
          files: ["**/state/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/state/fault
            - example.com/devstate.git/state/internal
            - example.com/devstate.git/state/model
            - example.com/devstate.git/state/rules
            - example.com/devstate.git/receipt
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state-internal:
          files: ["**/state/internal/*/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/state/fault
            - example.com/devstate.git/state/internal
            - example.com/devstate.git/state/model
            - example.com/devstate.git/receipt
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state-rules:
          files: ["**/state/rules/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
            - {pkg: os, desc: the rules are pure}
          allow:
            - example.com/devstate.git/state/model
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state-model:
          files: ["**/state/model/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
            - {pkg: os, desc: the model is pure}
          allow:
            - example.com/devstate.git/state/fault
            - example.com/devstate.git/receipt
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        state-fault:
          files: ["**/state/fault/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/receipt$
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        receipt:
          files: ["**/receipt/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/receipt/git
            - example.com/devstate.git/receipt/internal
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        receipt-internal-command:
          files: ["**/receipt/internal/command/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/receipt/internal/kit
            - example.com/devstate.git/receipt/internal/ecosystem
            - example.com/devstate.git/receipt/internal/shell
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
        receipt-git-internal-ecosystem:
          files: ["**/receipt/git/*.go", "**/receipt/internal/ecosystem/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: example.com/devstate.git, desc: see docs/contributing/README.md}
          allow:
            - example.com/devstate.git/receipt/internal/kit
            - example.com/devstate.git/lock
            - example.com/devstate.git/schemas
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
