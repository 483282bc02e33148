# yaml-language-server: $schema=../schema/policy.json
#
# The TLS Secrets that cert-manager leaves behind when their Certificate is deleted.
#
# Risk: the private key goes with the Secret, and only an encrypted archive has it. A Secret that was
# copied here from another namespace by hand looks orphaned too.
#
# With the default set: nothing changes. A Secret stays while a pod, a template or an Ingress uses it,
# or while an issuer or any other custom resource names it. Where cert-manager is not installed, all stay.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: cert-manager-orphans
spec:
  references:
    # A Certificate that was renamed takes the Secret over before it changes the annotation.
    - {from: Certificate.cert-manager.io, to: Secret, at: spec.secretName}
    # The Secret of a private CA is often kept after its Certificate.
    - {from: Issuer.cert-manager.io, to: Secret, at: "spec.ca.secretName"}
    - {from: ClusterIssuer.cert-manager.io, to: Secret, at: "spec.ca.secretName"}
  collect:
    - name: secrets
      match:
        kinds: [Secret]
        ownerKinds: []
        # These mark the copies that Reflector, Replicator and Config Syncer keep up to date.
        where: >-
          !("reflector.v1.k8s.emberstack.com/reflects" in object.metadata.annotations)
          && !("replicator.v1.mittwald.de/replicated-at" in object.metadata.annotations)
          && !("kubed.appscode.com/origin" in object.metadata.annotations)
      owners:
        - {kinds: [Certificate.cert-manager.io], nameInAnnotation: cert-manager.io/certificate-name}
      orphaned: {minAge: 7d}
      notice: 7d
      spareBoundClaims: true
