# yaml-language-server: $schema=../schema/policy.json
#
# Finished Argo Workflows, with their pods and claims.
#
# Risk: a deleted Workflow cannot be retried or resubmitted, and unless Argo archives Workflows it
# also leaves the UI's history. The data on claims from its volumeClaimTemplates goes with it.
#
# With the default set: a Workflow stays while a Spark driver that spark.yaml preserves is below it.
# Its finished pods do not wait for it: terminated-pods.yaml takes them after 1d, or 7d if they failed.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: argo-workflows
spec:
  collect:
    - name: workflows
      match:
        kinds: [Workflow.argoproj.io]
        ownerKinds: [] # a CronWorkflow keeps its own history
      ttlAfterFinished: {succeeded: 7d, failed: 30d}
      deferToOwnTTL: true # a longer ttlStrategy wins

  preserve:
    # Deleting one of these can make Argo delete its artifacts, which are outside the cluster.
    - name: artifact-gc
      match:
        kinds: [Workflow.argoproj.io]
        selector: workflows.argoproj.io/completed=true
        where: >-
          has(object.metadata.finalizers)
          && "workflows.argoproj.io/artifact-gc" in object.metadata.finalizers
