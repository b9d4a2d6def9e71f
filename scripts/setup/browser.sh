#!/usr/bin/env bash
# Makes sure that Chromium or Chrome is there for the tests of HTML pages.
set -euo pipefail

for name in chromium chromium-browser google-chrome; do
  command -v "$name" >/dev/null && exit 0
done
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
else
  echo "The browser tests need chromium or google-chrome on PATH; install one with your package manager." >&2
  exit 1
fi
