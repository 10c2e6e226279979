version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errname
    - errorlint
    - gocritic
    - intrange
    - makezero
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        mathematics:
          files: ["**/pkg/**", "**/internal/**", "!**/scripts/**", "!**/pkg/figure/**", "!**/pkg/paper/**", "!**/pkg/study/**", "!**/pkg/notebook/**", "!$test"]
          deny:
            - { pkg: gonum.org/v1/plot, desc: the mathematics packages do not plot }
            - { pkg: github.com/convspectra/convspectra/pkg/figure, desc: the mathematics packages do not plot }
        library:
          files: ["**/pkg/**", "!$test"]
          deny:
            - { pkg: github.com/alecthomas/kong, desc: flags belong to the command }
            - { pkg: net/http, desc: only the command downloads }
        jupyter:
          files: ["!**/pkg/notebook/**"]
          deny:
            - { pkg: github.com/janpfeifer/gonb, desc: only package notebook speaks to the kernel }
        randomness:
          deny:
            - { pkg: math/rand$, desc: use math/rand/v2 }
    gocritic:
      disabled-checks:
        - captLocal # Mathematics has capital letters.
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: error-return
        - name: error-strings
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unexported-return
        - name: unreachable-code
        - name: var-declaration
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: scripts/tools/asm/, text: ST1001 } # avo is written with dot imports.

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
