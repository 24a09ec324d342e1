version: "2"
linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - depguard
  - errorlint
  - exhaustive
  - gochecksumtype
  - gocritic
  - intrange
  - misspell
  - nilerr
  - revive
  - thelper
  - unconvert
  - unparam
  - usetesting
  settings:
    # Imports point down: from fn to transformers to internal. A test may import any layer.
    depguard:
      rules:
        internal:
          files: ["${config-path}/internal/**", "!$test"]
          deny:
          - {pkg: placement.fn/set-placement/transformers, desc: internal knows nothing of the settings}
          - {pkg: placement.fn/set-placement/fn, desc: internal knows nothing of the program}
        transformers:
          files: ["${config-path}/transformers/**", "!$test"]
          deny:
          - {pkg: placement.fn/set-placement/fn, desc: the library knows nothing of the program}
        finding:
          files: ["${config-path}/transformers/finding/**", "!$test"]
          deny:
          - {pkg: placement.fn/set-placement, desc: a finding is plain data that every layer may use}
        diagnose:
          files: ["${config-path}/transformers/{diagnose,editreport,explain,problem}/**", "!$test"]
          deny:
          - {pkg: placement.fn/set-placement/transformers/fix, desc: diagnose words results and searches for nothing}
        check:
          files: ["${config-path}/transformers/check/**", "!$test"]
          deny:
          - {pkg: placement.fn/set-placement/transformers/diagnose, desc: check returns results and diagnose words them}
          - {pkg: placement.fn/set-placement/transformers/explain, desc: check writes no English}
          - {pkg: placement.fn/set-placement/transformers/fix, desc: fix calls check}
        run:
          files: ["${config-path}/fn/internal/run/**", "!$test"]
          deny:
          - {pkg: github.com/spf13/cobra, desc: commands and flags belong in cli}
        cli:
          files: ["${config-path}/fn/internal/cli/**", "!$test"]
          deny:
          - {pkg: sigs.k8s.io/yaml, desc: &onlyFlags cli turns flags into a request and run does the work}
          - {pkg: sigs.k8s.io/kustomize/kyaml, desc: *onlyFlags}
          - {pkg: go.yaml.in/yaml, desc: *onlyFlags}
          - {pkg: gopkg.in/yaml, desc: *onlyFlags}
          - {pkg: placement.fn/set-placement/internal/yamltree, desc: *onlyFlags}
          - {pkg: placement.fn/set-placement/fn/internal/document, desc: *onlyFlags}
          - {pkg: placement.fn/set-placement/fn/internal/stream, desc: *onlyFlags}
          - {pkg: placement.fn/set-placement/transformers/bundle, desc: *onlyFlags}
          - {pkg: placement.fn/set-placement/transformers/patch, desc: *onlyFlags}
          - {pkg: placement.fn/set-placement/transformers/rewrite, desc: *onlyFlags}
          - {pkg: placement.fn/set-placement/transformers/values, desc: *onlyFlags}
        below-run:
          files: [$all, "!${config-path}/fn/internal/cli/**", "!$test"]
          deny:
          - {pkg: placement.fn/set-placement/fn/internal/run, desc: only cli calls run}
        product:
          files: [$all, "!${config-path}/tests/**", "!$test"]
          deny:
          - {pkg: k8s.io/client-go, desc: the program runs the user's kubectl}
          - {pkg: helm.sh/helm, desc: the program runs the user's helm}
    exhaustive:
      default-signifies-exhaustive: true
      # Only this module's enums must be covered.
      ignore-enum-types: ^(reflect|syscall|time|io/fs|k8s\.io|sigs\.k8s\.io|go\.yaml\.in|gopkg\.in|github\.com)\b
    errcheck:
      exclude-functions:
      # These write to a buffer, which keeps its first error for Flush.
      - fmt.Fprint
      - fmt.Fprintf
      - fmt.Fprintln
      # These close what was only read.
      - (*os.File).Close
      - (io.ReadCloser).Close
      - (io/fs.File).Close
    revive:
      rules:
      - name: exported
      - name: package-comments
      - name: unused-parameter
      - name: error-strings
      - name: indent-error-flow
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
