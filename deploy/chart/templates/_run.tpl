{{/* Where the run archives to, or nothing. */}}
{{- define "kube-gc.archive" -}}
{{- if and .Values.archive.url .Values.archive.volume -}}
{{- fail "set archive.url or archive.volume, not both" -}}
{{- end -}}
{{- if and .Values.archive.encryptTo (not (or .Values.archive.url .Values.archive.volume)) -}}
{{- fail "archive.encryptTo is set, and there is no archive: set archive.url or archive.volume" -}}
{{- end -}}
{{- if not .Values.reportOnly -}}
{{- if .Values.archive.volume }}/archive{{ else }}{{ .Values.archive.url | default "" }}{{ end -}}
{{- end -}}
{{- end -}}

{{/* The spec of the file for --notify, or nothing. An upgrade with --reuse-values has no such key. */}}
{{- define "kube-gc.notify" -}}
{{- $notify := .Values.notify | default dict -}}
{{- if and $notify.secret (not $notify.targets) -}}
{{- fail "notify.secret is set, and there is nobody to tell: set notify.targets" -}}
{{- end -}}
{{- if and $notify.targets (not .Values.reportOnly) -}}
{{- $spec := dict "targets" $notify.targets -}}
{{- with $notify.cluster }}{{ $spec = set $spec "cluster" . }}{{ end -}}
{{- toYaml $spec -}}
{{- end -}}
{{- end -}}

{{/* An entry of policies.builtin or policies.limited: its name, and its limit as the command line has that. */}}
{{- define "kube-gc.limitedName" -}}
{{- if kindIs "string" . -}}
{{- . -}}
{{- else -}}
{{- .name -}}
{{- with .include }}:include={{ join "," . }}{{ end -}}
{{- with .exclude }}:exclude={{ join "," . }}{{ end -}}
{{- end -}}
{{- end -}}

{{/* The container's arguments, as a YAML list. */}}
{{- define "kube-gc.args" -}}
{{- if not (or .Values.policies.builtin .Values.policies.inline .Values.policies.limited) -}}
{{- fail "there is no policy to run: set policies.builtin or policies.inline" -}}
{{- end -}}
{{- $args := list "run" (ternary "--dry-run" "--yes" .Values.reportOnly) -}}
{{- range .Values.policies.builtin -}}
{{- $args = append $args (printf "--policy=builtin:%s" (include "kube-gc.limitedName" .)) -}}
{{- end -}}
{{- if .Values.policies.inline -}}
{{- $args = append $args "--policy=/etc/kube-gc/policies" -}}
{{- end -}}
{{- range .Values.policies.limited -}}
{{- $args = append $args (printf "--policy=/etc/kube-gc/teams/%s" (include "kube-gc.limitedName" .)) -}}
{{- end -}}
{{- if .Values.singleNamespace -}}
{{- $args = append $args (printf "--namespace=%s" .Release.Namespace) -}}
{{- end -}}
{{- range .Values.tolerateUnread -}}
{{- $args = append $args (printf "--tolerate-unread=%s" .) -}}
{{- end -}}
{{- /* An upgrade with --reuse-values has no such key. */ -}}
{{- if ne (toString .Values.lean) "false" -}}
{{- $args = append $args "--lean" -}}
{{- end -}}
{{- $args = append $args (printf "--deadline=%ds" (int .Values.deadlineSeconds)) -}}
{{- $args = append $args (printf "--max-rate=%d" (int .Values.maxRate)) -}}
{{- $args = append $args "--termination-log=/termination-log" -}}
{{- if eq .Values.logFormat "json" -}}
{{- $args = append $args "--log-format=json" -}}
{{- end -}}
{{- with .Values.pushgateway -}}
{{- $args = append $args (printf "--pushgateway=%s" .) -}}
{{- end -}}
{{- if and .Values.events (not .Values.reportOnly) -}}
{{- $args = append $args "--events" -}}
{{- end -}}
{{- if include "kube-gc.notify" . -}}
{{- $args = append $args "--notify=/etc/kube-gc/notify/notify.yaml" -}}
{{- end -}}
{{- with include "kube-gc.archive" . -}}
{{- $args = append $args (printf "--archive=%s" .) -}}
{{- range $.Values.archive.encryptTo -}}
{{- $args = append $args (printf "--encrypt-to=%s" .) -}}
{{- end -}}
{{- end -}}
{{- concat $args (.Values.extraArgs | default list) | toYaml -}}
{{- end -}}
