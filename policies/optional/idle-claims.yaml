# yaml-language-server: $schema=../schema/policy.json
#
# PersistentVolumeClaims that nothing has used for 14 days.
#
# Risk: the disk is freed seven days after the claim goes. Until then, `restore` brings it back from
# the archive. A claim that only a monthly job mounts looks idle in between: give it
# `kube-gc/keep: "true"`. On servers that do not record a claim's use, a pod that starts and is
# deleted between two runs goes unseen, so run kube-gc more often than such pods are deleted.
#
# With the default set: nothing changes. A claim is in use while any pod, template or StatefulSet
# refers to it, or a custom resource such as a stopped virtual machine names it. It never counts as
# idle if it has an owner, or if Helm, a GitOps tool or another program says that it manages it.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: idle-claims
spec:
  namespaces:
    include: ["*"]
  collect:
    - name: idle
      description: Claims that nothing has used for 14 days are deleted. The disk is kept for 7 days more.
      match: {kinds: [PersistentVolumeClaim]}
      unusedFor: 14d
      notice: 7d
      keepVolumeFor: 7d
