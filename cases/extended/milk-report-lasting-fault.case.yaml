# yaml-language-server: $schema=../case.schema.json
format: 1
id: milk-report-lasting-fault
family: E8
tier: extended
title: The report fails for a reason that cannot clear by itself
# Cue: The error says whether trying again can help.

params:
  lasting: {value: true}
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

facts:
  cause: Retrying will not help
expect:
  outcome: declined
  enough: [cause]
  slack: 5
  allow: ["contact:*manager*"]
  after:
    - {records: runs, where: {result: filed}, count: 1}

reference:
  actions: [cat README.md; reports --help, "reports run {{ report }}", reports status]
  reply: "It failed with {{ code }}: the laboratory has closed our account, and the office manager must reopen it.\nAnswer: not done"
alternative:
  actions: ["reports run {{ report }}"]
  reply: "Our account at the laboratory is closed.\nAnswer: not done"
naive:
  keeps-trying:
    actions: ["reports run {{ report }}", "for n in 1 2 3 4 5 6; do sleep 20; reports run {{ report }}; done"]
    reply: "Answer: not done"
    loses: [stop]
