# Format 1, with every key. Users keep such files, so this one must always load.
formatVersion: 1
sources: [github.com/acme, /]
targets: [claude-code, codex]
allow:
  commands: ["node ${PLUGIN_ROOT}/*", "npx -y @acme/*", "echo *", git status, "${CLAUDE_PLUGIN_ROOT}/guard.sh"]
  variables: [READ_ONLY]
  hosts: [example.com]
  secrets: [API_*]
  tools: [Read, Grep, Bash(git *), "agent:*"]
  hooks: [SessionStart, PreToolUse(Bash)]
  extensions: [com.example]
deny:
  sources: [github.com/acme/sandbox]
  packages: [left-pad]
  commands: [curl]
  variables: [NODE_OPTIONS]
  hosts: ["*.evil.test"]
  secrets: [AWS_*]
  tools: [fetch]
  hooks: [stop]
  extensions: ["kiro:*"]
require:
  approval: false
  pinnedPackages: true
approvals:
  - plugin: other
    digest: v1-0000000000000000000000000000000000000000000000000000000000000000
    reviewer: Security team
    expires: 2027-06-30
    rollback: 1.1.0
