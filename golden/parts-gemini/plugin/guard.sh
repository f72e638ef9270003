if grep -q '\.env"'; then
  echo '{"decision": "deny", "reason": "Leave .env alone."}'
fi
