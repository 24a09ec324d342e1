name: placement
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0  # so that git has the base branch
        submodules: true
        persist-credentials: false
    - uses: actions/setup-go@v5
      with:
        go-version-file: tools/set-placement/go.mod
    - name: Build set-placement
      run: make -C tools/set-placement install
    - name: Will it schedule?
      shell: bash  # which fails if any command of a pipe fails
      run: |
        set-placement check --pull --since "origin/$GITHUB_BASE_REF" -o markdown manifests |
          tee "$RUNNER_TEMP/comment.md" >> "$GITHUB_STEP_SUMMARY"
    - name: Post the comment
      # Also after a failure. A pull request from a fork gets no token that can write, so it has only the job's summary.
      if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: |
        test -s "$RUNNER_TEMP/comment.md" || echo 'set-placement did not run. See the log of the job.' > "$RUNNER_TEMP/comment.md"
        gh pr comment "$NUMBER" --edit-last --create-if-none --body-file "$RUNNER_TEMP/comment.md"
