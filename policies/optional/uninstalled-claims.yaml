# yaml-language-server: $schema=../schema/policy.json
#
# The claims that `helm uninstall` leaves behind. They have Helm's labels from their StatefulSet, so
# builtin:idle-claims never takes them.
#
# Risk: if you install the release again, it starts on empty disks. The old disk is freed seven days
# after its claim goes. Until then, `restore` brings it back from the archive. Installing again
# withdraws the notice. A release that is stored in another namespace, or an Argo CD application, also
# counts as uninstalled once it has no workload or Service left in the claim's namespace.
#
# With the default set: nothing changes. Argo CD and `helm template` render a chart and leave no
# release, so a claim also stays while anything else of that name is installed in its namespace, or
# if it has a sign of a GitOps tool. So does one with `helm.sh/resource-policy: keep`.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: uninstalled-claims
spec:
  collect:
    - name: uninstalled
      description: &description Claims of an uninstalled Helm release are deleted. The disk is kept for 7 days more.
      match:
        kinds: [PersistentVolumeClaim]
        selector: app.kubernetes.io/managed-by=Helm
        # A claim that Helm or kubectl applied is no StatefulSet's, and its label need not name its release.
        where: &made-for-a-replica >-
          !has(object.metadata.annotations) || !(
            "meta.helm.sh/release-name" in object.metadata.annotations ||
            "kubectl.kubernetes.io/last-applied-configuration" in object.metadata.annotations)
      owners:
        - {helmReleaseInLabel: app.kubernetes.io/instance}
        - {kinds: &installed [StatefulSet, Deployment, DaemonSet, CronJob, Service], sameLabels: [app.kubernetes.io/instance]}
      orphaned: {minAge: 14d}
      notice: 14d
      keepVolumeFor: 7d

    # The labels of charts from before Kubernetes recommended its own.
    - name: uninstalled-older-chart
      description: *description
      match:
        kinds: [PersistentVolumeClaim]
        selector: heritage=Helm, !app.kubernetes.io/instance
        where: *made-for-a-replica
      owners:
        - {helmReleaseInLabel: release}
        - {kinds: *installed, sameLabels: [release]}
      orphaned: {minAge: 14d}
      notice: 14d
      keepVolumeFor: 7d
