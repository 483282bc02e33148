# yaml-language-server: $schema=../schema/policy.json
#
# Finished Tekton PipelineRuns, and TaskRuns that were started on their own.
#
# Risk: their results, logs and dashboard history go with them, and so do the claims made from a
# workspace's volumeClaimTemplate.
#
# With the default set: a run stays while a Spark driver that spark.yaml preserves is below it. Its
# finished pods do not wait for it: terminated-pods.yaml takes them after 1d, or 7d if they failed.
#
# Runs inherit their Pipeline's labels and annotations. So the sign of a tool such as Argo CD, Flux or
# Helm keeps a run only if that tool has written to it. An inherited `helm.sh/resource-policy` keeps it.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: tekton
spec:
  collect:
    - name: runs
      match:
        kinds: [PipelineRun.tekton.dev, TaskRun.tekton.dev]
        ownerKinds: [] # a PipelineRun's TaskRuns go with it, and not before
      ttlAfterFinished: {succeeded: 7d, failed: 30d}

    # A TaskRun that failed or timed out can leave a pod that is Pending for good, and would keep it.
    - name: pods-that-never-started
      match:
        kinds: [Pod]
        selector: tekton.dev/taskRun
        where: object.?status.?phase.orValue("") == "Pending"
      owners:
        - kinds: [TaskRun.tekton.dev]
      ttlAfterOwnerFinished: {failed: 7d}
      ignoreGuards: [Active]
      spareBoundClaims: true
