#!/bin/bash
# vpl_evaluate.cases is the grader and its hidden cases: a zip, in base64.
set -euo pipefail

rm -f vpl_execution
folder=$(mktemp -d .search-grader-XXXXXXXX)
base64 -di vpl_evaluate.cases > "$folder/all.zip"
python3 -I -m zipfile -e "$folder/all.zip" "$folder"
rm -f vpl_evaluate.cases "$folder/all.zip"

# Never source vpl_environment.sh: that would run a file's name as a command.
cat > vpl_execution <<END
#!/bin/bash
exec python3 -I "\$PWD/$folder/{{ archive }}"
END
chmod +x vpl_execution
