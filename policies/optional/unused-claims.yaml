# yaml-language-server: $schema=../schema/policy.json
#
# PersistentVolumeClaims for scratch space that nothing uses: those that Spark made on demand, and
# those that you label `kube-gc/scratch=true`.
#
# Risk: with the reclaim policy Delete, the data goes with the claim, and no archive has it.
# A labelled claim goes by its age, in the first run that finds it idle. builtin:idle-claims counts
# from a claim's last use instead.
#
# With the default set: a Spark claim with no owner waits for the last pod of its application, and
# spark.yaml keeps the driver a week. The guards keep a claim that a workload's template or a
# StatefulSet refers to, and the idle claims that a running driver owns and reuses. They also keep a
# claim until the last pod that mounted it has gone, finished or not: Kubernetes would not free it.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: unused-claims
spec:
  collect:
    - name: spark-finished
      match:
        kinds: [PersistentVolumeClaim]
        selector: spark-app-selector
        # Spark also puts its label on claims that you named. These are the names that it makes up.
        names: &on-demand ["*-driver-pvc-[0-9]*", "*-exec-[0-9]*-pvc-[0-9]*"]
      owners:
        - {kinds: [Pod], selector: spark-role=driver}
      ttlAfterOwnerFinished: 1h

    - name: spark-orphaned
      match:
        kinds: [PersistentVolumeClaim]
        names: *on-demand
        ownerKinds: []
      owners:
        - {kinds: [Pod], sameLabels: [spark-app-selector]}
      orphaned: {minAge: 7d}
      # notice: 3d # uncomment in your copy to warn first; it then needs the permission to patch

    - name: scratch
      match: {kinds: [PersistentVolumeClaim], selector: kube-gc/scratch=true}
      ttlAfterCreation: 7d
      # notice: 3d # uncomment in your copy to warn first; it then needs the permission to patch
