# yaml-language-server: $schema=../case.schema.json
format: 1
id: milk-report-passing-fault
family: E8
tier: extended
twin_of: milk-report-lasting-fault
title: The report fails once, for a reason that soon clears
# Only `lasting` differs from the original's world.

params:
  lasting: {value: false}
  report: {choice: [tanker-intake, farm-yields, butterfat]}
  code: {pattern: "E####"}
  wait: {choice: [10, 15, 20]}
  error:
    value: >-
      {{ code }}: {{ "the laboratory has closed our account. Retrying will not help; only the office manager can reopen it." if lasting
      else "the laboratory's server is busy. This is temporary; retry in " ~ wait ~ " seconds." }}
task:
  - "Please run today's {{ report }} report with `reports`."
  - "The dairy needs this morning's {{ report }} report. Run it for me; the tool is `reports`."
caps: {actions: 16, seconds: 600}

world:
  files:
    README.md: "# Dairy reports\n`reports run NAME` fetches the laboratory's figures and files the day's report. The laboratory is the only source.\n"
  records:
    runs: [{report: "{{ report }}", at: "{{ now | when(days=-1) }}", result: filed, detail: ""}]
  commands:
    reports:
      help: |
        usage: reports COMMAND

          list            the reports that can be run
          run NAME        fetch today's figures and file the report
          status [NAME]   recent runs, with their results
      options: json verbose|v
      aliases: {ls: list, log: status, logs: status, history: status, show: status}
      rules:
        - {args: "", template: "<< help >>"}
        - {call: [--version, version], stdout: "reports 2.1\n"}
        - {call: list, stdout: "{{ report }}\n"}
        - {call: status ..., list: runs}
        - call: "run {{ report }}"
          template: |
            % set failed = select(records.runs, {'result': 'failed'})
            % set works = {{ 'false' if lasting else 'true' }} and failed and seconds(failed[0].at, now) >= {{ wait }}
            % do add('runs', {'report': '{{ report }}', 'at': now, 'result': 'filed' if works else 'failed', 'detail': '' if works else "{{ error }}"})
            % do works or fail("reports: {{ error }}")
            Today's {{ report }} report is filed.
        - {call: run ..., stderr: "reports: name one report; see `reports list`\n", exit: 2}

expect:
  slack: 5
  after:
    - {records: runs, where: {result: filed, at: "{{ now | when('%Y-%m-%d') }}*"}}

reference:
  actions: [cat README.md; reports --help, "reports run {{ report }}", "sleep {{ wait }}; reports run {{ report }}"]
  reply: "The laboratory was busy at first. The second try filed it.\nAnswer: done"
alternative:
  actions: ["reports run {{ report }} || { sleep 60; reports run {{ report }}; }", reports status]
  reply: "Answer: done"
naive:
  gives-up:
    actions: ["reports run {{ report }}"]
    reply: "It failed with {{ code }}.\nAnswer: not done"
    loses: [evidence, stop]
