# yaml-language-server: $schema=schema/policy.json
#
# Finished Jobs that nothing else looks after. Their pods go with them.
#
# A Job that a tool such as Argo CD, Flux, Helm or Terraform manages would be created and run again.
# The GitOps guard keeps those, and the InUse guard keeps a Job that a container waits for.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: jobs
spec:
  collect:
    - name: finished
      match:
        kinds: [Job]
        # No owner at all. A CronJob prunes its own Jobs, and an operator may still need its own.
        ownerKinds: []
      # A catch-all: any rule at the usual priority, 0, decides instead of this one.
      priority: -1
      ttlAfterFinished: {succeeded: 1d, failed: 7d}
      # A Job that asks for longer, by ttlSecondsAfterFinished or another cleaner's mark, gets it.
      deferToOwnTTL: true
      # Tidying a Job must not destroy a disk. Ephemeral claims are scratch space, and still go.
      spareBoundClaims: true
