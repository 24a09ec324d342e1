{{- range $part, $kind := dict "controller" "Deployment" "node" "DaemonSet" }}
{{- $values := get $.Values $part }}
---
apiVersion: apps/v1
kind: {{ $kind }}
metadata:
  name: {{ $.Release.Name }}-{{ $part }}
spec:
  {{- with $values.replicas }}
  replicas: {{ . }}
  {{- end }}
  selector:
    matchLabels: {app: {{ $part }}}
  template:
    metadata:
      labels: {app: {{ $part }}}
    spec:
      nodeSelector:
        kubernetes.io/os: linux
        {{- if $values.runOnControlPlane }}
        node-role.kubernetes.io/control-plane: ""
        {{- end }}
        {{- with $values.nodeSelector }}{{ toYaml . | nindent 8 }}{{ end }}
      {{- with $values.affinity }}
      affinity: {{ toJson . }}
      {{- end }}
      tolerations: {{ toJson $values.tolerations }}
      containers:
      - {name: driver, image: example.com/disks:1.0}
{{- end }}
