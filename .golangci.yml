version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, revive, thelper, unconvert, unparam, usetesting]
  settings:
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
