name: plugport
description: Check an agent plugin, test it in real clients, and pack a reproducible release.
branding:
  icon: package
  color: blue

inputs:
  source:
    description: The plugin's folder, or a folder of plugins. Run its build step first.
    default: .
  target:
    description: The targets to check and pack, comma-separated. By default, the plugin's own setting.
    default: ""
  strict:
    description: Also fail on a warning, or on behaviour that is degraded or dropped.
    default: "false"
  built:
    description: >-
      The committed output of `plugport build`, which must be up to date: a folder, or "in-place".
      By default plugport-out, if it is there.
    default: ""
  clients:
    description: >-
      The clients to test in, comma-separated, each with an optional @version; or "all".
      "portable" starts only the servers on their own, and "none" skips the test.
    default: claude-code,copilot-cli,codex
  network:
    description: Let the test reach the network, for remote servers and those that download themselves.
    default: "false"
  tag:
    description: The tag that the version must match. By default, the tag that was pushed.
    default: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
  platform:
    description: The label of a release that holds native binaries, such as linux-x64.
    default: ""
  policy:
    description: A policy file that the plugin must pass.
    default: ""
  signing-key:
    description: An SSH private key without a passphrase, from a secret, to sign the release with.
    default: ""
  out:
    description: The folder to write the release to.
    default: plugport-release

outputs:
  release:
    description: The release folder.
    value: ${{ steps.pack.outputs.release }}
  artifacts:
    description: The path of every file to publish, one to a line.
    value: ${{ steps.pack.outputs.artifacts }}
  checksums:
    description: The path of SHA256SUMS.
    value: ${{ steps.pack.outputs.checksums }}
  matrix:
    description: The folder with the test's matrix.json, matrix.md, matrix.html and badge.svg.
    value: ${{ steps.test.outputs.matrix }}

# No script holds an expression: inputs reach the shell only as variables, so none can be read as code.
runs:
  using: composite
  steps:
    - name: Set up plugport
      shell: bash
      run: |
        if [ ! -f "$GITHUB_ACTION_PATH/dist/cli/all.cjs" ]; then
          (cd "$GITHUB_ACTION_PATH" && npm ci --include=dev --no-audit --no-fund)
        fi
        commands=$(mktemp -d "$RUNNER_TEMP/plugport.XXXXXX")
        printf '#!/usr/bin/env bash\nexec node %q "$@"\n' "$GITHUB_ACTION_PATH/bin/plugport.js" >"$commands/plugport"
        chmod +x "$commands/plugport"
        echo "$commands" >>"$GITHUB_PATH"

    - name: Check
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
        TARGET: ${{ inputs.target }}
        STRICT: ${{ inputs.strict }}
      run: |
        flags=(--format=github ${TARGET:+"--target=$TARGET"})
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        plugport check "${flags[@]}" -- "$SOURCE"

    - name: Check the committed bundles
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
        TARGET: ${{ inputs.target }}
        BUILT: ${{ inputs.built }}
      run: |
        flags=(--check ${TARGET:+"--target=$TARGET"})
        if [ "$BUILT" = in-place ]; then
          plugport build "${flags[@]}" --in-place -- "$SOURCE"
        elif [ -n "$BUILT" ] || [ -d plugport-out ]; then
          plugport build "${flags[@]}" "--out=${BUILT:-plugport-out}" -- "$SOURCE"
        fi

    # Ubuntu's AppArmor keeps bubblewrap from making namespaces. A runner of your own is left as it is.
    - name: Set up the sandbox
      if: inputs.clients != 'none' && runner.os == 'Linux' && runner.environment == 'github-hosted'
      shell: bash
      run: |
        sudo apt-get update -qq
        sudo apt-get install -y -qq bubblewrap
        sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0

    - name: Test
      id: test
      if: inputs.clients != 'none'
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
        CLIENTS: ${{ inputs.clients }}
        NETWORK: ${{ inputs.network }}
      run: |
        IFS=', ' read -r -a clients <<<"$CLIENTS"
        for client in "${clients[@]}"; do
          if [ "$client" != portable ]; then plugport clients install -- "$client"; fi
        done
        # Outside the plugin, whose digest would change if the reports shipped.
        matrix=$(mktemp -d "$RUNNER_TEMP/matrix.XXXXXX")
        echo "matrix=$matrix" >>"$GITHUB_OUTPUT"
        flags=("--target=$CLIENTS" "--out=$matrix")
        if [ "$NETWORK" = true ]; then flags+=(--network); fi
        status=0
        plugport test "${flags[@]}" -- "$SOURCE" || status=$?
        if [ -f "$matrix/matrix.md" ]; then cat "$matrix/matrix.md" >>"$GITHUB_STEP_SUMMARY"; fi
        exit "$status"

    - name: Pack
      id: pack
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
        TARGET: ${{ inputs.target }}
        STRICT: ${{ inputs.strict }}
        TAG: ${{ inputs.tag }}
        PLATFORM: ${{ inputs.platform }}
        POLICY: ${{ inputs.policy }}
        SIGNING_KEY: ${{ inputs.signing-key }}
        OUT: ${{ inputs.out }}
        MATRIX: ${{ steps.test.outputs.matrix }}
      run: |
        if [[ $OUT == *[$'\r\n']* ]]; then
          echo '::error::The input "out" has a line break, which an output cannot hold.'
          exit 2
        fi
        flags=(--format=github "--out=$OUT" ${TARGET:+"--target=$TARGET"} ${TAG:+"--tag=$TAG"})
        flags+=(${PLATFORM:+"--platform=$PLATFORM"} ${POLICY:+"--policy=$POLICY"})
        flags+=(${MATRIX:+"--matrix=$MATRIX/matrix.json"})
        if [ "$STRICT" = true ]; then flags+=(--strict); fi
        if [ -n "$SIGNING_KEY" ]; then
          key=$(mktemp "$RUNNER_TEMP/key.XXXXXX")
          trap 'rm -f "$key"' EXIT
          printf '%s\n' "$SIGNING_KEY" | tr -d '\r' >"$key"
          flags+=("--sign=$key")
        fi
        plugport pack "${flags[@]}" -- "$SOURCE"
        {
          echo "release=$OUT"
          echo "checksums=$OUT/SHA256SUMS"
          echo 'artifacts<<END'
          printf '%s\n' "$OUT"/*
          echo END
        } >>"$GITHUB_OUTPUT"
        {
          printf '\n### Release\n\n'
          sed 's/^/    /' <"$OUT/SHA256SUMS"
        } >>"$GITHUB_STEP_SUMMARY"
