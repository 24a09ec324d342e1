name: portable
on: pull_request
permissions:
  contents: read
jobs:
  matrix:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v4
      with:
        submodules: true
    - uses: actions/setup-go@v5
      with:
        go-version-file: tools/set-placement/go.mod
    - name: Build set-placement
      run: make -C tools/set-placement install
    - name: Make the bundle that is published
      run: set-placement --profile portable --accept released deploy/controller.yaml > bundle.yaml
    - name: Does it run on every distribution?
      run: set-placement matrix -o markdown bundle.yaml >> "$GITHUB_STEP_SUMMARY"
