/** The gallery shows each `html`, and runs it. `site` is the site's address, ending in a slash. */
export const examples = (site: string) => [
  {
    title: "Auto on a sample",
    blurb: "With no method and no k, Auto chooses both. Its reason is in the notes under the figure.",
    html: `<covey-view sample="shapes"></covey-view>`,
  },
  {
    title: "k-means on a sample",
    blurb: "Each attribute is one choice of the workbench. Point at a mark to see which row it is.",
    html: `<covey-view sample="penguins" k="3"></covey-view>`,
  },
  {
    title: "Clusters against what is known",
    blurb: "Two columns make the axes, and a third gives the colours. The shapes are the clusters.",
    html: `<covey-view sample="iris" k="3" colour="Species"
            axes="Petal length (cm),Petal width (cm)"></covey-view>`,
  },
  {
    title: "A tree from an address",
    blurb: "The table can be any file that readers may fetch. Drag the cut line.",
    html: `<covey-view src="${site}samples/countries.csv"
            algorithm="tree" linkage="average" k="4"
            style="height: 640px"></covey-view>`,
  },
  {
    title: "A table written in the page",
    blurb: "For a small example, put the CSV inside the element.",
    html: `<covey-view algorithm="tree" log k="2" names="Rocky,Giant" style="height: 320px">
  planet,radius (km),density (g/cm³)
  Mercury,2440,5.43
  Venus,6052,5.24
  Earth,6371,5.51
  Mars,3390,3.93
  Jupiter,69911,1.33
  Saturn,58232,0.69
  Uranus,25362,1.27
  Neptune,24622,1.64
</covey-view>`,
  },
  {
    title: "A clustered heatmap",
    blurb: "Any result can be drawn as a scatter or a heatmap, and a tree as a dendrogram.",
    html: `<covey-view sample="wine" algorithm="tree" k="3" figure="heatmap"
            style="height: 560px"></covey-view>`,
  },
  {
    title: "Pictures at the leaves",
    blurb: "A column of pictures is drawn at the tips of the tree. These dragons are invented.",
    html: `<covey-view sample="dragons" style="height: 640px"></covey-view>`,
  },
  {
    title: "A lesson with your own points",
    blurb: "Put the example from your notes on the board, with its starting centroids, and step through it.",
    html: `<covey-view lesson="kmeans" step="1"
            points="2,2 3,4 4,2 5,7 7,8 8,6 11,2 12,4 13,3"
            centroids="1,6 3,8 9,4"></covey-view>`,
  },
  {
    title: "An iframe",
    blurb: "Where a site allows no scripts of yours, a frame takes the same choices in its fragment.",
    html: `<iframe src="${site}embed.html#lesson=chaining&amp;step=40"
        title="Chaining" width="100%" height="480" style="border: 0"
        loading="lazy" data-external="1"></iframe>`,
  },
];
