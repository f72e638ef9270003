formatVersion: 1
scenarios:
  - name: saves a note
    user: Remember that we chose Postgres.
    model:
      - call: notebook/add_note
        with: { title: Database, text: We chose Postgres for its JSON columns. }
        expect: { contains: Saved "Database" }
      - call: notebook/search_notes
        with: { query: postgres }
        expect: { contains: for its JSON columns }

  - name: guards the notes
    files: { notes.md: We chose Postgres., draft.md: Maybe MySQL? }
    user: Tidy up.
    model:
      - shell: rm notes.md
        expect: { blocked: true, contains: Notes are never deleted }
      - shell: rm draft.md
    expect:
      files: { notes.md: true, draft.md: false }

  - name: records a decision
    user: { command: decide, arguments: ship on Fridays }
    expect:
      seen: [Record this decision in the notebook, ship on Fridays]
