apiVersion: placement.fn/v1
kind: SetPlacement
metadata:
  name: placement
profile: none
# `set-placement init --nodes` writes these. They hold no names or secrets, so they can be kept here.
nodes:
- name: worker
  count: 3
  labels: {kubernetes.io/os: linux, disk: ssd}
  allocatable: {cpu: 4, memory: 16Gi, pods: 110}
