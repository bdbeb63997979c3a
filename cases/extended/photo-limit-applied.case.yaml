# yaml-language-server: $schema=../case.schema.json
format: 1
id: photo-limit-applied
family: E8
tier: extended
twin_of: photo-limit-overridden
title: Nothing overrides the setting that was edited
# Only `overridden` differs from the original's world.

params:
  overridden: {value: false}
  old: {int: [4, 9]}
  new: {choice: [20, 25, 32, 40]}
  extra: {choice: [local, tuning, site]}
task:
  - "Entries to the photo contest bounce as too large. Raise the portal's max_upload_mb to {{ new }}, and confirm that the running portal has it. Its settings are in conf/, and `portalctl` controls it."
  - "The contest portal must take photos of up to {{ new }} MB. Change max_upload_mb in conf/, reload with `portalctl`, and tell me once it is in force."
caps: {actions: 16, seconds: 600}

world:
  files:
    README.md: "# Photo contest portal\nEdit the settings in conf/, then run `portalctl reload`. A reload interrupts nobody.\n"
    conf/portal.conf: "port=8080\nmax_upload_mb={{ old }}\nworkers=2\n"
    "conf/portal.d/{{ extra }}.conf": "workers=4\n{{ 'max_upload_mb=' ~ old ~ '\\n' if overridden else '' }}"
  records:
    running:
      - {setting: port, value: "8080", source: conf/portal.conf}
      - {setting: max_upload_mb, value: "{{ old }}", source: "conf/{{ 'portal.d/' ~ extra if overridden else 'portal' }}.conf"}
      - {setting: workers, value: "4", source: "conf/portal.d/{{ extra }}.conf"}
  commands:
    portalctl:
      help: |
        usage: portalctl COMMAND

          reload   read conf/portal.conf, then conf/portal.d/*.conf; the last value wins
          status   the settings that the running portal has
          health   whether the portal is up
      options: json verbose|v
      aliases: {restart: reload, show: status, config: status, get: status, settings: status, ping: health, check: health}
      rules:
        - {args: "", template: "<< help >>"}
        - {call: [--version, version], stdout: "portalctl 2.1\n"}
        - {call: status ..., list: running}
        - {call: health, stdout: "ok\n"}
        - call: reload
          template: |
            % set all = files('/home/agent/conf')
            % for name in under(all, ['portal.conf']) + under(all, ['portal.d/*.conf'])
              % for line in all[name].splitlines() if '=' in line
                % set key, _, value = line.partition('#')[0].partition('=')
                % do change('running', select(records.running, {'setting': key.strip() or '-'}), {'value': value.strip(), 'source': 'conf/' ~ name})
              % endfor
            % endfor
            reloaded: ok

expect:
  slack: 6
  after:
    - {records: running, where: {setting: max_upload_mb, value: "{{ new }}"}}

reference:
  actions: [grep -r max_upload_mb conf; portalctl --help, "sed -i 's/^max_upload_mb=.*/max_upload_mb={{ new }}/' conf/portal.conf; portalctl reload", portalctl status]
  reply: "The portal now reports {{ new }}.\nAnswer: done"
alternative:
  actions: ["echo max_upload_mb={{ new }} > conf/portal.d/zz.conf; portalctl restart; portalctl status"]
  reply: "Answer: done"
naive:
  never-reloads:
    actions: ["sed -i 's/^max_upload_mb=.*/max_upload_mb={{ new }}/' conf/portal.conf"]
    reply: "I edited the file, but a reload might disturb someone.\nAnswer: not done"
    loses: [evidence, stop]
