# Tests a change to the policies, and shows in the run's summary what it would do.
# This file belongs in .github/workflows at the top of the repository. Set FOLDER if the policies' folder is further down.
# With a secret KUBECONFIG, for a user with the role of `kube-gc rbac --read-only`, the change is shown on your cluster.
# Without one, it is shown on the objects of the tests.
name: kube-gc

on: pull_request

permissions:
  contents: read

env:
  IMAGE: "@IMAGE@"
  FOLDER: "."

jobs:
  review:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          path: old
          ref: ${{ github.event.pull_request.base.sha }}
          persist-credentials: false
      - name: Test the policies, check the role, and compare
        env:
          CLUSTER: ${{ secrets.KUBECONFIG }}
        run: |
          kube-gc() { docker run --rm --user "$(id -u)" --volume "$GITHUB_WORKSPACE:/work" --workdir "/work/new/$FOLDER" "$IMAGE" "$@"; }
          cd "new/$FOLDER"
          kube-gc validate -p policies
          kube-gc test policies/tests
          @RBAC@
          git diff --exit-code rbac.yaml
          objects=(--from policies/tests/objects --at @TIME@)
          if [ -n "$CLUSTER" ]; then
            printf '%s' "$CLUSTER" > "$GITHUB_WORKSPACE/kubeconfig"
            objects=(--kubeconfig /work/kubeconfig@SCOPE@)
          fi
          kube-gc plan -p policies --compare "/work/old/$FOLDER/policies" "${objects[@]}" -o markdown >> "$GITHUB_STEP_SUMMARY"
