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
# Runs inherit their Pipeline's labels and annotations, so Helm's say nothing about a run and these
# rules do not look at them. The guards do see an inherited `helm.sh/resource-policy`, and inherited
# tracking by a tool such as Argo CD or Flux. If git holds your Pipelines but never a run, add
# `ignoreGuards: [GitOps]`.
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
