{{/* At most 52 characters, which is the limit for a CronJob. */}}
{{- define "kube-gc.fullname" -}}
{{- $derived := ternary .Release.Name (printf "%s-kube-gc" .Release.Name) (contains "kube-gc" .Release.Name) -}}
{{- .Values.fullnameOverride | default $derived | trunc 52 | trimSuffix "-" -}}
{{- end -}}

{{- define "kube-gc.serviceAccountName" -}}
{{- if .Values.serviceAccount.create -}}
{{- .Values.serviceAccount.name | default (include "kube-gc.fullname" .) -}}
{{- else -}}
{{- required "serviceAccount.name is required when serviceAccount.create is false" .Values.serviceAccount.name -}}
{{- end -}}
{{- end -}}

{{- define "kube-gc.labels" -}}
app.kubernetes.io/name: kube-gc
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end -}}

{{- define "kube-gc.image" -}}
{{- if .Values.image.digest -}}
{{ .Values.image.repository }}@{{ .Values.image.digest }}
{{- else -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}
{{- end -}}
