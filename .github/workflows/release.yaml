# On a tag vVERSION: the binaries, the image as an OCI archive, the chart and the manifest for krew, in a draft release.
# The image is also pushed if the repository has the variable IMAGE_REPOSITORY (HOST/PATH) and
# the secrets REGISTRY_USERNAME and REGISTRY_PASSWORD.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  binaries:
    strategy:
      matrix:
        include:
          - platform: linux-amd64
            runner: ubuntu-24.04
            target: x86_64-unknown-linux-gnu
            static: -Ctarget-feature=+crt-static
          - platform: linux-arm64
            runner: ubuntu-24.04-arm
            target: aarch64-unknown-linux-gnu
            static: -Ctarget-feature=+crt-static
          - platform: darwin-arm64
            runner: macos-15
            target: aarch64-apple-darwin
            static: ""
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
      STATIC: ${{ matrix.static }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo rustc --release --locked --target "$TARGET" --bin kube-gc -- ${STATIC:+"$STATIC"}
      - name: Check that the tag is the binary's version
        run: test "$("target/$TARGET/release/kube-gc" --version)" = "kube-gc ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: tar -czf "kube-gc-$PLATFORM.tar.gz" LICENSE -C "target/$TARGET/release" kube-gc
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: kube-gc-*.tar.gz
          if-no-files-found: error

  publish:
    needs: binaries
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - name: Build the image
        run: |
          mkdir dist
          cp /etc/ssl/certs/ca-certificates.crt dist/
          for arch in amd64 arm64; do
            tar -xzf "release/kube-gc-linux-$arch.tar.gz" -C dist kube-gc
            buildah build --target prebuilt --platform "linux/$arch" --manifest kube-gc .
          done
          buildah manifest push --all kube-gc oci-archive:release/kube-gc-image.tar
      - name: Push the image
        if: vars.IMAGE_REPOSITORY != ''
        env:
          REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: |
          buildah login --username "$USERNAME" --password-stdin "${REPOSITORY%%/*}" <<<"$PASSWORD"
          buildah manifest push --all kube-gc "docker://$REPOSITORY:${GITHUB_REF_NAME#v}"
      - run: helm package deploy/chart --destination release
      - name: Write the manifest for krew
        run: deploy/krew-manifest "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" release >release/gc.yaml
      - name: Draft the release
        working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum kube-gc-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
