# yaml-language-server: $schema=../schema/policy.json
#
# A Helm release's old revisions, apart from the five newest, 30 days after they were made. Each is a
# Secret that holds the whole chart, and Helm keeps ten, or all of them with --history-max 0.
#
# Risk: `helm rollback` cannot go back to a revision that is gone, and only an encrypted archive has its values.
#
# With the default set: nothing changes. The deployed revision and one in progress are never matched.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: helm-history
spec:
  collect:
    - name: superseded
      match:
        kinds: [Secret, ConfigMap]
        selector: owner=helm,status in (superseded,failed)
        names: ["sh.helm.release.v1.*"]
      ttlAfterCreation: 30d
      notice: 3d
      ignoreGuards: [InUse] # every record counts as in use
      spareBoundClaims: true
  preserve:
    - name: newest
      match:
        kinds: [Secret, ConfigMap]
        selector: owner=helm
        names: ["sh.helm.release.v1.*"]
      last: {count: 5, per: ["label:name"]}
      yieldsToOwner: true
