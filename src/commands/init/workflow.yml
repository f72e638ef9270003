# Written by `plugport init --ci`, and yours to edit.
# Each push is checked and tested in real clients. A tag such as v1.2.0, or name@1.2.0, is also released.
name: Plugin

on:
  push:
    branches: [main, master]
    tags: ["v*", "*@*"]
  pull_request:

permissions:
  contents: read

env:
  SOURCE: SOURCE_FOLDER
  MARKETPLACE_BRANCH: marketplace

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - &node
        uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      # The plugport that wrote this file, from the commit. To move to another, delete COPY_FOLDER
      # and run `plugport init --ci` with it. Another version may pack other bytes.
      - &fetch
        name: Fetch plugport
        uses: actions/checkout@v6
        with:
          sparse-checkout: COPY_FOLDER
          path: pinned
          persist-credentials: false
      - &plugport
        name: Install plugport
        run: |
          npm install --global --ignore-scripts ./pinned/COPY_FOLDER/COPY_FILE
          rm -rf pinned
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Replace this step if the plugins are built some other way.
      - name: Build the plugin
        run: |
          # The repository and the source come first, since either may be a workspace that holds the plugins' packages.
          { plugport check "$SOURCE" --json || true; } | node -e '
            const { plugins = [] } = JSON.parse(require("fs").readFileSync(0));
            const folders = [".", process.env.SOURCE, ...plugins.map(({ path }) => path)];
            for (const folder of new Set(folders.map((each) => require("path").resolve(each)))) console.log(folder);
          ' >"$RUNNER_TEMP/folders"
          mapfile -t folders <"$RUNNER_TEMP/folders"
          source=$(realpath "$SOURCE")
          for folder in "${folders[@]}"; do
            cd "$folder"
            [ -f package.json ] || continue
            is_workspace=$([ -f pnpm-workspace.yaml ] || grep -q '"workspaces"' package.json && echo yes || true)
            [[ $is_workspace || $folder/ == "$source"/* ]] || continue
            if [ -f pnpm-lock.yaml ]; then corepack pnpm install --frozen-lockfile
            elif [ -f yarn.lock ]; then corepack yarn install --frozen-lockfile
            elif [ -f package-lock.json ]; then npm ci
            elif [ -z "${in_workspace-}" ]; then npm install --no-package-lock
            fi
            in_workspace+=$is_workspace
            if [[ $folder/ == "$source"/* ]]; then npm run build --if-present; fi
          done
      - name: Check
        run: |
          plugport check "$SOURCE" --format github
          plugport pack "$SOURCE" --dry-run
      # Built once, so that the release is the very bytes that were tested. A tar file keeps the run bits.
      - name: Keep the built files
        run: tar -cf "$RUNNER_TEMP/built.tar" .
      - uses: actions/upload-artifact@v6
        with:
          name: built
          path: ${{ runner.temp }}/built.tar
          retention-days: 7
          overwrite: true

  test:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        target: [TESTED_TARGETS]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - *node
      - *fetch
      - *plugport
      - &download
        uses: actions/download-artifact@v7
        with:
          name: built
          path: ${{ runner.temp }}
      - &unpack
        name: Unpack the built files
        run: tar -xf "$RUNNER_TEMP/built.tar"
      # Ubuntu's AppArmor keeps bubblewrap from making namespaces.
      - name: Set up the sandbox
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Test
        run: |
          if [ "$TARGET" != portable ]; then plugport clients install "$TARGET"; fi
          flags=(--target "$TARGET" --out "$RUNNER_TEMP/shard")
          # uv downloads a Python server's packages as it starts.
          if grep -rqE --include=mcp.json '"command": *"uv"' "$SOURCE"; then
            pipx install uv
            flags+=(--network)
          fi
          plugport test "$SOURCE" "${flags[@]}"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: shard-${{ strategy.job-index }}
          path: ${{ runner.temp }}/shard/matrix.json
          overwrite: true

  merge:
    needs: [build, test]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - *node
      - *fetch
      - *plugport
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - name: Merge the matrix
        run: |
          shopt -s globstar
          status=0
          plugport test --merge "$RUNNER_TEMP"/shards/**/matrix.json --out "$RUNNER_TEMP/matrix" || status=$?
          cat "$RUNNER_TEMP/matrix/matrix.md" >>"$GITHUB_STEP_SUMMARY"
          exit "$status"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: matrix
          path: ${{ runner.temp }}/matrix
          overwrite: true

  # The only job that may write. It runs none of the plugin's code.
  release:
    needs: [test, merge]
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      id-token: write
      attestations: write
    env:
      TAG: ${{ github.ref_name }}
    steps:
      - *node
      - *fetch
      - *plugport
      - *download
      - *unpack
      - uses: actions/download-artifact@v7
        with:
          name: matrix
          path: ${{ runner.temp }}/matrix
      - name: Pack
        env:
          # Optional: an SSH private key without a passphrase.
          SIGNING_KEY: ${{ secrets.PLUGPORT_SIGNING_KEY }}
        run: |
          flags=(--tag "$TAG" --matrix "$RUNNER_TEMP/matrix/matrix.json" --out "$RUNNER_TEMP/release" --format github)
          if [ -n "$SIGNING_KEY" ]; then
            key=$(mktemp)
            trap 'rm -f "$key"' EXIT
            printf '%s\n' "$SIGNING_KEY" | tr -d '\r' >"$key"
            flags+=(--sign "$key")
          fi
          plugport pack "$SOURCE" "${flags[@]}"
      # In a private repository, attestations need GitHub Enterprise Cloud.
      - if: ${{ !github.event.repository.private }}
        uses: actions/attest-build-provenance@v3
        with:
          subject-checksums: ${{ runner.temp }}/release/SHA256SUMS
      - name: Upload the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd "$RUNNER_TEMP/release"
          # On a rerun the release is there already, perhaps as a draft with some of its files.
          if gh release view "$TAG" --repo "$GITHUB_REPOSITORY" >/dev/null; then
            gh release upload "$TAG" ./* --repo "$GITHUB_REPOSITORY" --clobber
            gh release edit "$TAG" --repo "$GITHUB_REPOSITORY" --draft=false
          else
            flags=(--repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes)
            if [[ ${TAG##*@} == *-* ]]; then flags+=(--prerelease); fi
            gh release create "$TAG" ./* "${flags[@]}"
          fi
      - name: Publish the marketplace
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # A prerelease does not reach the marketplace's users.
          if [[ ${TAG##*@} == *-* ]]; then exit 0; fi
          origin="Built from $TAG at $(git rev-parse HEAD)."
          plugport build "$SOURCE" --out "$RUNNER_TEMP/marketplace"
          cd "$RUNNER_TEMP/marketplace"
          gh auth setup-git
          git init --quiet --initial-branch "$MARKETPLACE_BRANCH"
          git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          if git ls-remote --exit-code origin "refs/heads/$MARKETPLACE_BRANCH"; then
            git fetch origin "refs/heads/$MARKETPLACE_BRANCH"
            # A rerun must not take the marketplace back to an earlier release.
            if [ -n "$(git log --fixed-strings --grep "$origin" FETCH_HEAD)" ]; then exit 0; fi
            git reset --soft FETCH_HEAD
          fi
          # The plugin's own .gitattributes and .gitignore must not change or drop what was built.
          echo '* -text -filter' >.git/info/attributes
          git add --all --force
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --allow-empty --message "Release $TAG" --message "$origin"
          git push origin "HEAD:refs/heads/$MARKETPLACE_BRANCH"
