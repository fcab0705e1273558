#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends python3 python3-pip libseccomp2
# For pictures. Grading does not need them.
apt-get install -y --no-install-recommends librsvg2-bin fonts-dejavu-core || true
{% if requirements %}
PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install {{ requirements | shell }}
{% endif %}

# The build may leave a copy of the upload here, hidden cases and all.
rm -f "${TMPDIR:-/tmp}/autograder.zip"
