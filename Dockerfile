# The image holds a static binary and the CA roots, and nothing else.
#
#   docker build -t kube-gc:0.2.0 .                     compiles from source
#   docker build -t kube-gc:0.2.0 --target prebuilt .   takes dist/kube-gc and dist/ca-certificates.crt

FROM scratch AS empty
LABEL org.opencontainers.image.title="kube-gc" \
      org.opencontainers.image.description="A policy-driven garbage collector for Kubernetes" \
      org.opencontainers.image.licenses="Apache-2.0"
# A number, so that the kubelet can check runAsNonRoot with no /etc/passwd.
USER 65532:65532
ENTRYPOINT ["/kube-gc"]

FROM empty AS prebuilt
COPY dist/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --chmod=0755 dist/kube-gc /kube-gc

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
# Naming the target keeps the flag away from procedural macros, which cannot be static.
RUN target="$(rustc --print host-tuple)" \
    && RUSTFLAGS="-C target-feature=+crt-static" cargo build --release --locked --target "$target" \
    && cp "target/$target/release/kube-gc" /kube-gc

FROM empty
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /kube-gc /kube-gc
