# Seed words for the US inaugural addresses. A * stands for any ending.
economy: [econom*, tax*, tariff*, revenue*, commerce, industr*, business*, job*, public debt]
defense: [war, wars, army, armies, navy, militar*, soldier*, weapon*, enem*, defense]
diplomacy: [foreign, treaty, treaties, international, allies, alliance*, neutrality, other nations]
constitution: [constitution*, congress, legislat*, executive, judicia*, federal, supreme court]
liberty: [freedom*, libert*, democra*, tyrann*, equality, slavery, human rights]
faith: [god, almighty, providence, divine, pray*, bless*, heaven*]
