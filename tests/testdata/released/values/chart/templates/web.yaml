apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers: [{name: c, image: i}]
      {{ with .Values.nodeSelector }}nodeSelector: {{ toJson . }}{{ end }}
      {{ with .Values.tolerations }}tolerations: {{ toJson . }}{{ end }}
      {{ with .Values.affinity }}affinity: {{ toJson . }}{{ end }}
