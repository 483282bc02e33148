"""Left to itself, kopf prefers the identity of a pod that the tests run in to their kubeconfig."""

import kopf


@kopf.on.login()
def login(**arguments):
    return kopf.login_with_kubeconfig(**arguments)
