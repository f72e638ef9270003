if grep -q 'rm -rf'; then
  echo 'That deletes too much.' >&2
  exit 2
fi
