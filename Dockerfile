ARG GO_IMAGE=golang:1.26

# The compiler runs on the builder's processor and cross-compiles, so no emulator is needed.
FROM --platform=$BUILDPLATFORM $GO_IMAGE AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY fn fn
COPY internal internal
COPY transformers transformers
ARG TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -trimpath -o /out/set-placement -tags nethttpomithttp2 -gcflags=k8s.io/api/...=-l \
      -ldflags="-s -w -funcalign=16 -X placement.fn/set-placement/fn.version=$VERSION" ./fn/cmd/set-placement
# kustomize and kpt ask for the user nobody by name.
RUN echo 'nobody:x:65534:65534:nobody:/:/nonexistent' > /out/passwd

FROM scratch
ARG VERSION=dev
LABEL org.opencontainers.image.title="set-placement" \
      org.opencontainers.image.description="A KRM function that places Kubernetes workloads for your kind of cluster" \
      org.opencontainers.image.version="$VERSION"
COPY --from=build /out/passwd /etc/passwd
COPY --from=build /out/set-placement /set-placement
USER 65534:65534
ENTRYPOINT ["/set-placement"]
