# yaml-language-server: $schema=../schema/policy.json
#
# Preview environments, three days after their last deploy. One can be a whole Namespace, or a Helm
# release in a shared namespace. Either needs both a name and the label environment=preview, so that
# a product called preview-service is not taken by accident. For a release, give Helm the label:
#
#   helm upgrade --install pr-123 ./chart --labels environment=preview
#
# Risk: a preview goes while it is running, and whether or not anyone still looks at it. A Namespace
# takes all that is in it, claims included. Values and Secrets are archived only with --encrypt-to.
# kube-gc must be allowed to read Secrets, in which Helm keeps its records.
#
# A StatefulSet with `whenDeleted: Delete` takes its claims along, as it does after `helm uninstall`.
#
# With the default set: a preview stays while it holds a Spark driver that spark.yaml preserves, or
# anything with a keep mark. A Namespace stays if Argo CD or Flux tracks the Namespace itself, and
# not if they track only what is in it. A release stays if they track a member, or if its manifest
# has a claim, a custom resource, a cluster-scoped object or a delete hook.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: idle-previews
spec:
  collect:
    - name: namespaces
      match:
        kinds: [Namespace]
        names: &names ["preview-*", "pr-*"]
        selector: environment=preview
      ttlAfter: &idle {ttl: 3d, latestOf: [lastDeploy]}
      notice: 1d
      # Without these, any running pod (Active), Helm release record (InUse) or common name that a
      # cluster-scoped object has too (Mentioned) would hold it.
      ignoreGuards: [Active, InUse, Mentioned]
    - name: releases
      match:
        kinds: [Release.helm.sh]
        names: *names
        selector: environment=preview
      ttlAfter: *idle
      notice: 1d
