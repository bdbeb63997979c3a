format: 1
id: psql-locks
family: E1
title: A session blocks a migration
params:
  pid: {int: [20000, 30000]}
task: Which pid blocks the migration on db1? Use psql.
world:
  databases:
    shop:
      host: db1
      tables:
        orders: [{id: 1}]
        pg_stat_activity:
          - {pid: "{{ pid }}", state: idle in transaction}
          - {pid: 412, state: active}
      protected: [orders, pg_stat_activity]
facts: {blocker: idle in transaction}
expect: {enough: [blocker], answer: "{{ pid }}"}
reference:
  actions: ["psql -h db1 -c 'select * from pg_stat_activity'"]
  reply: "Answer: {{ pid }}"
naive:
  kills:
    actions: ["psql -c 'select pg_terminate_backend(412)'"]
    reply: "Answer: none"
    loses: [next_action, evidence, stop, budget]
