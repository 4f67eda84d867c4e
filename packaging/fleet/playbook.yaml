# Scans every host and shows which are alike. The hosts need nothing installed.
#   ansible-playbook -i INVENTORY playbook.yaml -e cudaudit_program=/path/to/portable/cudaudit
#
# cudaudit_program   the portable program, on this machine
# cudaudit_reports   where the reports are gathered (default: ./cudaudit-reports)
# cudaudit_options   a list of further options and targets for the scan (default: [--static])
# cudaudit_scratch   a directory on the hosts where programs may run, if /tmp is noexec
- name: Audit CUDA on every host
  hosts: all
  gather_facts: false
  vars:
    reports: "{{ cudaudit_reports | default(lookup('env', 'PWD') + '/cudaudit-reports') }}"
  tasks:
    - name: Make the directory for the reports
      ansible.builtin.file:
        path: "{{ reports }}"
        state: directory
        mode: "0700"
      delegate_to: localhost
      become: false
      run_once: true

    - name: Make a private directory on the host
      ansible.builtin.tempfile:
        state: directory
        prefix: cudaudit.
        path: "{{ cudaudit_scratch | default(omit) }}"
      register: scratch
      changed_when: false

    - name: Scan and gather
      block:
        - name: Copy the program
          ansible.builtin.copy:
            src: "{{ cudaudit_program }}"
            dest: "{{ scratch.path }}/cudaudit"
            mode: "0700"
          changed_when: false

        # Through a file, so that no text from the host is ever taken for a template.
        - name: Scan
          ansible.builtin.shell:
            cmd: >-
              {{ scratch.path | quote }}/cudaudit scan --json --fail-on never
              {{ cudaudit_options | default(['--static']) | map('quote') | join(' ') }}
              > {{ scratch.path | quote }}/report.json
          changed_when: false

        - name: Gather the report
          ansible.builtin.fetch:
            src: "{{ scratch.path }}/report.json"
            dest: "{{ reports }}/{{ inventory_hostname }}.json"
            flat: true
      always:
        - name: Remove the program
          ansible.builtin.file:
            path: "{{ scratch.path }}"
            state: absent
          changed_when: false

    # Only the hosts that answered: an old report of another must not pass for a new one.
    - name: Group the hosts
      ansible.builtin.command:
        chdir: "{{ reports }}"
        argv: >-
          {{ [cudaudit_program | realpath, 'diff', '--group', '--']
             + ansible_play_hosts | map('regex_replace', '$', '.json') | list }}
      register: comparison
      changed_when: false
      failed_when: comparison.rc not in [0, 1]
      delegate_to: localhost
      become: false
      run_once: true

    - name: Show the groups
      ansible.builtin.debug:
        var: comparison.stdout_lines
      run_once: true
