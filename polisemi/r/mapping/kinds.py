"""The dataclasses that are saved field by field, and their modules, which load only if needed.

Models are not listed, because they declare themselves.
A name here is written into users' files, so it must stay. Its module may move.
"""

KINDS = {
    "Call": "polisemi.models.base",
    "Classification": "polisemi.methods.seeds.classification",
    "Classifier": "polisemi.methods.seeds.classification",
    "Spectrum": "polisemi.methods.spectrum.result",
    "Evaluation": "polisemi.stats.evaluation",
    "Effects": "polisemi.methods.findings.effects",
    "FormalContext": "polisemi.methods.lattice.context",
    "ConceptLattice": "polisemi.methods.lattice.lattice",
    "Codebook": "polisemi.methods.labelling.codebook",
    "Agreement": "polisemi.methods.labelling.experts",
    "TopicLabels": "polisemi.methods.labelling.result",
}

# The `RResult` that stands for each of these classes of R's.
RESULTS = {
    "estimateEffect": "polisemi.models.stm.effects:EstimateEffect",
    "summary.estimateEffect": "polisemi.models.stm.effects:EffectSummary",
    "findThoughts": "polisemi.models.stm.thoughts:Thoughts",
    "heldout": "polisemi.models.stm.heldout:Heldout",
    "influence.predict.textmodel_affinity": "polisemi.models.affinity.influence:Influence",
    "summary.influence.predict.textmodel_affinity": (
        "polisemi.models.affinity.influence:InfluenceSummary"
    ),
    "predict.textmodel_affinity": "polisemi.models.affinity.prediction:AffinityPrediction",
    "predict.textmodel_wordscores": "polisemi.models.estimates:Estimated",
    "labelTopics": "polisemi.models.stm.labels:LabelTopics",
    "sageLabels": "polisemi.models.stm.labels:SageLabels",
    "searchK": "polisemi.models.stm.search:SearchK",
    "selectModel": "polisemi.models.stm.search:SelectedModels",
    "topicCorr": "polisemi.models.stm.diagnostics:TopicCorr",
}
