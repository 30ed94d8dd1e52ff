from tests.by_hand import r

BREAD = """Bread, Milk
Bread, Diapers, Beer, Eggs
Milk, Diapers, Beer, Cola
Bread, Milk, Diapers, Beer
Bread, Milk, Diapers, Cola"""
MONKEY = "M,O,N,K,E,Y\nD,O,N,K,E,Y\nM,A,K,E\nM,U,C,K,Y\nC,O,K,I,E"
LONG = "a,b,c,d,e\na,b,c,d,e,f\na,b,c,d,e,g\nb,c,f,g\na,d,f,h\nc,e,g,h\na,b,h"
MANY = "\n".join(",".join("abcdefg"[j] for j in range(7) if (i * (j + 2) + j) % 5 < 3 or j == i % 7) for i in range(30))
_PROBLEMS = [
    (BREAD, {}),
    (BREAD, {"min_support": 0.6}),
    (BREAD, {"min_support": 0.4}),
    (MONKEY, {"min_support": 0.6, "min_confidence": 0.8}),
    (LONG, {"min_count": 3}),
    (MANY, {"min_support": 0.3}),
]
PROBLEMS = dict.fromkeys(("apriori", "fp-growth"), _PROBLEMS)


def student(run):
    """Divides supports where there are few baskets, and counts where there are many."""

    def confidence(rule):
        if rule.baskets > 60:
            return r(rule.both / rule.antecedents)
        return r(r(rule.both / rule.baskets) / r(rule.antecedents / rule.baskets))

    typed = {}
    for step in run.steps:
        if step.kind == "tested":
            rule = step.rules[0]
            typed[step] = [confidence(rule), confidence(rule) / r(rule.consequents / rule.baskets)]
        elif step.kind in ("split", "sifted") and (question := run.ask(step)):
            rules = [rule for rule in step.findings.rules if rule.itemset == step.findings.rules[-1].itemset]
            typed[step] = list(map(confidence, rules[: len(question.rows)]))
    return typed


STUDENTS = dict.fromkeys(PROBLEMS, student)
