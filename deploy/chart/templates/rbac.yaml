{{- /*
A chart cannot run `kube-gc rbac`, so grants.yaml holds its output for every built-in policy.
This adds up the entries that the values choose.
*/}}
{{- $grants := .Files.Get "grants.yaml" | replace "release-namespace" .Release.Namespace | fromYaml }}
{{- $scope := ternary "singleNamespace" "cluster" .Values.singleNamespace }}
{{- if has "*" (.Values.tolerateUnread | default list) }}{{ $scope = print $scope "NoWildcard" }}{{ end }}
{{- $purposes := list "plan" }}
{{- /* A policy that is limited to some namespaces reads as much as one that is not. */}}
{{- $builtin := list }}
{{- range .Values.policies.builtin }}
{{- $builtin = append $builtin (include "kube-gc.limitedName" . | splitList ":" | first) }}
{{- end }}
{{- range $builtin }}
{{- /* A Namespace may own the cluster-scoped objects that another policy names. */}}
{{- if has (trimPrefix "optional/" .) (list "preview-namespaces" "idle-previews" "other-cleaners") }}{{ $purposes = append $purposes "previews" }}{{ end }}
{{- end }}
{{- if not .Values.reportOnly }}
{{- $purposes = concat $purposes (list "watch" "delete") }}
{{- if has "previews" $purposes }}{{ $purposes = append $purposes "previews-watch" }}{{ end }}
{{- if .Values.events }}{{ $purposes = append $purposes "events" }}{{ end }}
{{- if include "kube-gc.archive" . }}{{ $purposes = append $purposes "archive" }}{{ end }}
{{- end }}

{{- /* For each kind of role, a list of {rule, why}. */}}
{{- $roles := dict "ClusterRole" list "Role" list }}
{{- $seen := dict }}
{{- range $name := $builtin }}
{{- $policy := get $grants (trimPrefix "optional/" $name) }}
{{- if not $policy }}
{{- fail (printf "policies.builtin: there is no built-in policy %q; choose from %s" $name (keys $grants | sortAlpha | join ", ")) }}
{{- end }}
{{- range $grant := get $policy $scope }}
{{- if and (has $grant.for $purposes) (not (hasKey $seen (toJson $grant))) }}
{{- $_ := set $seen (toJson $grant) true }}
{{- $entry := dict "rule" (omit $grant "for" "in") "why" (printf "builtin:%s: %s" $name $grant.for) }}
{{- $_ := set $roles $grant.in (append (get $roles $grant.in) $entry) }}
{{- end }}
{{- end }}
{{- end }}

{{- range $key, $kind := dict "extraRules" (ternary "Role" "ClusterRole" .Values.singleNamespace) "extraClusterRules" "ClusterRole" }}
{{- range $rule := get $.Values.rbac $key | default list }}
{{- if $.Values.reportOnly }}
{{- $verbs := list }}
{{- range list "get" "list" }}
{{- if or (has . $rule.verbs) (has "*" $rule.verbs) }}{{ $verbs = append $verbs . }}{{ end }}
{{- end }}
{{- $rule = set (deepCopy $rule) "verbs" $verbs }}
{{- end }}
{{- if $rule.verbs }}
{{- $_ := set $roles $kind (append (get $roles $kind) (dict "rule" $rule "why" (printf "rbac.%s" $key))) }}
{{- end }}
{{- end }}
{{- end }}

{{- if .Values.rbac.create }}
{{- if and .Values.policies.inline (not (or $roles.ClusterRole $roles.Role)) }}
{{- fail "the inline policies would have no permissions: put the rules that `kube-gc rbac` prints for them in rbac.extraRules" }}
{{- end }}
{{- range $kind, $entries := $roles }}
{{- if $entries }}
{{- $name := include "kube-gc.fullname" $ }}
{{- /* Releases of one name in two namespaces must not share a ClusterRole. */}}
{{- if eq $kind "ClusterRole" }}{{ $name = printf "%s:%s" $.Release.Namespace $name }}{{ end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ quote $name }}
  {{- if eq $kind "Role" }}
  namespace: {{ quote $.Release.Namespace }}
  {{- end }}
  labels: {{- include "kube-gc.labels" $ | nindent 4 }}
rules:
  {{- range $entries }}
  # {{ .why }}
  - {{ toJson .rule }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: {{ quote $name }}
  {{- if eq $kind "Role" }}
  namespace: {{ quote $.Release.Namespace }}
  {{- end }}
  labels: {{- include "kube-gc.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "kube-gc.serviceAccountName" $ | quote }}
    namespace: {{ quote $.Release.Namespace }}
{{- end }}
{{- end }}
{{- end }}
{{- if and .Values.rbac.create .Values.rbac.pauseRole .Values.singleNamespace }}
{{- $name := printf "%s:%s" .Release.Namespace (include "kube-gc.fullname" .) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ quote $name }}
  namespace: kube-system
  labels: {{- include "kube-gc.labels" . | nindent 4 }}
rules:
  # shows whether kube-gc is paused
  - {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ quote $name }}
  namespace: kube-system
  labels: {{- include "kube-gc.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "kube-gc.serviceAccountName" . | quote }}
    namespace: {{ quote .Release.Namespace }}
{{- end }}
