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
# glibc then gives each large block back as it is freed. Left alone, it keeps those of every earlier plan.
ENV MALLOC_MMAP_THRESHOLD_=131072
ENTRYPOINT ["/kube-gc"]

FROM empty AS prebuilt
COPY dist/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --chmod=0755 dist/kube-gc /kube-gc

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo rustc --release --locked --bin kube-gc -- -C target-feature=+crt-static

FROM empty
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /src/target/release/kube-gc /kube-gc
