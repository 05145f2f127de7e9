"""References that several reports give."""

QUANTEDA = (
    "Benoit, K., Watanabe, K., Wang, H., Nulty, P., Obeng, A., Müller, S. and Matsuo, A. (2018). "
    "quanteda: An R package for the quantitative analysis of textual data. Journal of Open Source "
    "Software, 3(30), 774. doi:10.21105/joss.00774"
)
NEWSMAP = (
    "Watanabe, K. (2018). Newsmap: A semi-supervised approach to geographical news classification. "
    "Digital Journalism, 6(3), 294–309. doi:10.1080/21670811.2017.1293487"
)
SEED_WORDS = (
    "Watanabe, K. and Zhou, Y. (2020). Theory-driven analysis of large corpora: Semisupervised "
    "topic classification of the UN speeches. Social Science Computer Review, 40(2), 346–366. "
    "doi:10.1177/0894439320907027"
)
SEEDED_LDA = (
    "Watanabe, K. and Baturo, A. (2023). Seeded sequential LDA: A semi-supervised algorithm for "
    "topic-specific analysis of sentences. Social Science Computer Review, 42(1), 224–248. "
    "doi:10.1177/08944393231178605"
)
KEYATM = (
    "Eshima, S., Imai, K. and Sasaki, T. (2024). Keyword-assisted topic models. American Journal "
    "of Political Science, 68(2), 730–750. doi:10.1111/ajps.12779"
)
CLUSTERED = (
    "Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors for linear "
    "regression with multi-stage samples. Survey Methodology, 28(2), 169–181."
)
DESIGN_BASED = (
    "Egami, N., Hinck, M., Stewart, B. M. and Wei, H. (2023). Using imperfect surrogates for "
    "downstream inference: Design-based supervised learning for social science applications of "
    "large language models. Advances in Neural Information Processing Systems, 36."
)
