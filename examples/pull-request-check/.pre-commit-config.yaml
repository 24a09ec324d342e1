repos:
- repo: local
  hooks:
  - id: set-placement
    name: Will it schedule?
    language: system
    # The whole directory, since workloads that fit alone may not fit together.
    entry: set-placement check manifests
    pass_filenames: false
    files: ^(manifests/|\.set-placement\.yaml$)
